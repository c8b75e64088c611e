"""Turns a graph's description into `launch_ros` actions. Only the launch files import this."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from steadyhand_base.errors import SteadyhandError
from steadyhand_base.parameters import from_parameters, to_parameters
from steadyhand_lab.graph.description import DIES_WITH_PARENT, Graph, Process
from steadyhand_lab.graph.launch_options import LaunchOptions
from steadyhand_lab.run_folders import new_run_folder

Options = TypeVar("Options", bound=LaunchOptions)


def launch_description(model: type[Options], describe: Callable[[Options], Graph]) -> LaunchDescription:
    """Declare each field of `model` as an argument, and start the graph that `describe` makes of them."""
    defaults = {name: _default_text(field) for name, field in model.model_fields.items()}

    def start(context: LaunchContext) -> list[Any]:
        texts = {name: context.launch_configurations[name] for name in defaults}
        options = from_parameters(
            model, {name: text for name, text in texts.items() if text != defaults[name]}
        )
        graph = describe(options)
        writes = options.record or any(process.leads for process in graph.processes)
        folder = new_run_folder(options.out, graph.name) if writes else None
        nodes = [_node(process, graph) for process in graph.placed(folder, options.record)]
        return [LogInfo(msg=f"Files go to {folder}"), *nodes] if folder else nodes

    arguments = [
        DeclareLaunchArgument(name, default_value=defaults[name], description=field.description)
        for name, field in model.model_fields.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def _default_text(field: FieldInfo) -> str:
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    value = to_jsonable_python("" if default is None else default)
    return value if isinstance(value, str) else json.dumps(value)


def _node(process: Process, graph: Graph) -> Node:
    parameters = {
        name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for name, value in to_parameters(process.parameters).items()
    }
    return Node(
        package=process.package,
        executable=process.executable,
        name=process.name,
        exec_name=process.label.replace("/", "."),
        namespace=process.namespace or None,
        parameters=[parameters] if parameters else None,
        remappings=list(process.remappings.items()),
        arguments=list(process.arguments),
        prefix=" ".join(DIES_WITH_PARENT),
        additional_env=graph.environment(),
        output="screen",
        on_exit=None if process.optional else partial(_on_exit, process),
    )


def _on_exit(process: Process, event: ProcessExited, context: LaunchContext) -> Shutdown | None:
    if context.is_shutdown:
        return None
    if event.returncode:
        # An exception is the only way to make `ros2 launch` itself exit with a failure.
        raise SteadyhandError(f"the {process.label} node ended with status {event.returncode}.")
    return Shutdown(reason=f"{process.label} has finished")
