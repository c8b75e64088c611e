"""`explore`, driven with a mouse and a keyboard in real Chromium."""

import json
import shlex
import signal
import subprocess

import pytest
from commands import ROOT, STEADYHAND, answer

pytest.importorskip("websockets")
from browser import CHROMIUM, chromium_tab

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([*STEADYHAND, "explore", "--json"], cwd=ROOT, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.wait() == 0


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium_tab(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def tab(browser, url):
    browser.events.clear()
    browser.open(url)
    settle(browser)
    yield browser
    assert not [event for event in browser.events if event["method"] == "Runtime.exceptionThrown"]
    sent = [event["params"] for event in browser.events if event["method"] == "Network.requestWillBeSent"]
    assert sent
    assert all(each["request"]["url"].startswith((url, "data:", "about:")) for each in sent)


def settle(tab):
    tab.until("document.querySelector('main')?.ariaBusy == 'false'")


def each(tab, selector, expression="it.textContent"):
    return tab.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {expression})")


def readouts(tab):
    return dict(each(tab, "#readouts > *", "[it.id.slice(8), it.querySelector('b').textContent]"))


def test_the_numbers_on_screen_are_sweeps(tab, tmp_path):
    tab.click("label:has([value=relative])")
    tab.click("label:has([value=feedforward])")
    tab.type("#set-chunk", "4")
    tab.type("#set-stiffness", "7")
    tab.click("[type=range][aria-label=delay]", along=0.28)
    tab.click("[type=range][aria-label=gust]", along=0.5)
    tab.type("#set-gain", "0.9")
    tab.type("#set-shift", "0.004")
    settle(tab)

    shared = {"tracker": "feedforward", "stiffness": 7, "delay": 2, "gust": 0.1, "gain": 0.9, "shift": 0.004}
    grid = {"kind": ["velocity", "relative", "absolute"], "chunk": [1, 2, 4, 8, 16, 32, 64, 235]}
    sweep = json.dumps({**shared, "cells": [{"kind": "relative", "chunk": 4}, grid]})
    cell, *curves = answer("sweep", "-", "--out", tmp_path, input=sweep)["cells"]
    assert 0 < cell["success"] < 1
    assert readouts(tab) == {
        **{key: f"{100 * cell[key]:.1f} %" for key in ("success", "collision", "timeout")},
        **{key: f"{100 * cell[key]:.2f} cm" for key in ("drift", "end_offset")},
        "jerk": f"{cell['jerk']:.1f}",
        "clearance": "1.25 cm",
        "loop_gain": f"{1 - 7 * 0.05 * 0.9:.2f}",
        "stable": "stable",
    }
    assert each(tab, "#readout-success :last-child") == [
        "{:.1f} to {:.1f}".format(*(100 * end for end in cell["interval"]))
    ]
    for measure in ("drift", "success"):
        dots = each(tab, f"#{measure} .dot", "[it.dataset.kind, +it.dataset.chunk, +it.dataset.value]")
        assert dots == [[row["kind"], row["chunk"], row[measure]] for row in curves]

    command = each(tab, "#command")[0].replace("./run", shlex.join(STEADYHAND))
    repeated = subprocess.check_output(
        f"{command} --json --out {shlex.quote(str(tmp_path))}", shell=True, cwd=ROOT
    )
    assert json.loads(repeated)["cells"] == [cell, *curves]


def test_slow_curves_come_in_parts_and_end_as_sweeps(tab, url, tmp_path):
    tab.open(f"{url}#policy=learned&runs=3&replan=2")
    settle(tab)
    grid = {"kind": ["velocity", "relative", "absolute"], "chunk": [2, 4, 8, 16, 32, 64, 235]}
    sweep = json.dumps({"policy": "learned", "runs": 3, "replan": 2, **grid})
    cells = answer("sweep", "-", "--out", tmp_path, input=sweep)["cells"]
    assert each(tab, "#drift .dot", "+it.dataset.value") == [cell["drift"] for cell in cells]
    assert any("/curves/6?" in json.dumps(event) for event in tab.events)


def test_it_draws_runs_by_outcome_and_a_dot_for_each_chunk(tab):
    assert len(each(tab, "#course .run")) == 14 > len(each(tab, "#course .run.collision")) > 7
    assert len(each(tab, "#drift .dashed")) == 2
    tab.click("label:has([value=absolute])")
    tab.type("#set-chunk", "64")
    settle(tab)
    assert len(each(tab, "#course .run.success")) == 14
    assert len(each(tab, "#course .dot")) == 3


def test_the_address_keeps_the_settings_and_reset_drops_them(tab):
    first = readouts(tab)
    tab.click("label:has([value=absolute])")
    tab.type("#set-delay", "2")
    settle(tab)
    tab.open(tab.evaluate("location.href"))
    settle(tab)
    assert readouts(tab)["stable"] == "unstable"
    tab.click("#reset")
    settle(tab)
    assert readouts(tab) == first


def test_a_bad_setting_shows_its_message_until_it_is_mended(tab):
    tab.type("#set-latency", "24")
    settle(tab)
    assert "at least 25 steps" in each(tab, "#error:not([hidden])")[0]
    tab.type("#set-chunk", "32")
    settle(tab)
    assert each(tab, "#error:not([hidden])") == []
    assert set(each(tab, "#success .dot", "+it.dataset.chunk")) == {32, 64, 235}
