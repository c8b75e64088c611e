import http.client
import json
import shlex
import threading

import pytest

from bench_arm.course import Course
from steadyhand_base.errors import InputError
from steadyhand_lab.experiments.grid import expand
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.explore.server import Explorer

START = Trial(runs=20, course=Course(links=(0.4, 0.3, 0.3), time_limit=10))


@pytest.fixture(scope="module")
def server():
    with Explorer(START, 0, "steadyhand") as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def get(server, path, **headers):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    answer = response.status, json.load(response)
    connection.close()
    return answer


def test_each_setting_of_a_sweep_has_one_control(server):
    keys = [control["key"] for group in get(server, "/controls")[1] for control in group["controls"]]
    assert sorted(keys) == sorted(Trial.model_fields.keys() - {"course"})


def test_both_ends_of_each_slider_and_each_choice_are_answered(server):
    for group in get(server, "/controls")[1]:
        for control in group["controls"]:
            stops = control["stops"]
            for value in [stops[0], stops[-1]] if stops else control["choices"] or []:
                if control["key"] != "policy":
                    status, answer = get(server, f"/runs?chunk=100&{control['key']}={value}")
                    assert (status, answer["cell"][control["key"]]) == (200, value)


@pytest.mark.parametrize("query", ["", "latency=4&stiffness=200", "chunk=900&latency=500"])
def test_the_command_holds_the_users_course_and_every_cell_on_screen(server, query):
    runs, curves = (get(server, f"/{question}?{query}")[1] for question in ("runs", "curves/0"))
    _, sweep, *rest = shlex.split(runs["command"])
    assert rest == ["|", "steadyhand", "sweep", "-"]
    described = [trial.described() for trial in expand(json.loads(sweep))]
    assert described == [
        {key: cell[key] for key in Trial.model_fields} for cell in [runs["cell"], *curves["cells"]]
    ]


@pytest.mark.parametrize(
    ("path", "headers", "status", "message"),
    [
        ("/runs?gain=much", {}, 400, 'gain is "much"'),
        ("/runs?latency=24", {}, 400, "at least 25 steps"),
        ("/runs?runs=1000000", {}, 400, "use sweep"),
        ("/runs?course=x", {}, 400, "not a control"),
        ("/curves/0?policy=math:pi", {}, 400, "choose from nearest, learned"),
        ("/curves/1", {}, 400, "these curves have 1"),
        ("/server.py", {}, 404, "no such page"),
        ("/", {"Host": "elsewhere.invalid"}, 403, "127.0.0.1"),
        ("/runs", {"Sec-Fetch-Site": "cross-site"}, 403, "Other sites"),
    ],
)
def test_a_bad_request_is_refused_with_the_reason(server, path, headers, status, message):
    given, answer = get(server, path, **headers)
    assert given == status
    assert message in answer["error"]


def test_it_listens_on_loopback_and_names_a_port_in_use(server):
    assert server.server_address[0] == "127.0.0.1"
    with pytest.raises(InputError, match=f"port is {server.server_port}"):
        Explorer(START, server.server_port, "steadyhand")


def test_an_empty_box_stands_for_the_default(server):
    assert get(server, "/runs?runs=&model_delay=")[1]["cell"]["runs"] == Trial().runs != START.runs
