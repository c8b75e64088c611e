"""The ROS-free install, for pip. colcon installs the same packages through CMakeLists.txt."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

HERE = Path(__file__).parent
MANIFEST = ElementTree.parse(HERE / "package.xml")
PACKAGES = find_packages(exclude=["test*", "benchmarks*", "examples*"])
ROS_WHEELS = [
    "rclpy",
    "rmw-fastrtps-cpp",
    "common-interfaces",
    "rosidl-default-generators",
    "rosidl-core-generators",
    "python-cmake-module",
    "ament-package",
    "ament-cmake",
    "ament-cmake-gmock",
    "ament-cmake-gtest",
    "ament-cmake-include-directories",
    "ament-cmake-pytest",
    "ament-cmake-ros",
]
EXTRAS = {
    "cluster": ["distributed>=2024.1"],
    "gym": ["gymnasium>=1.0"],
    "tdmpc2": ["torchrl>=0.15,<0.16", "hydra-core>=1.3,<1.4"],  # TorchRL builds its networks through Hydra
}

setup(
    name="steadyhand",
    version=MANIFEST.findtext("version"),
    description=MANIFEST.findtext("description"),
    license=MANIFEST.findtext("license"),
    python_requires=">=3.11",
    packages=PACKAGES,
    package_data={"": ["**/*"]},
    exclude_package_data={"": ["*.pyc", "*.nbi", "*.nbc"]},
    entry_points={"console_scripts": ["steadyhand = steadyhand_lab.cli.main:main"]},
    install_requires=[
        "jinja2>=3.1",
        "joblib>=1.4",
        "lz4>=4",
        "matplotlib>=3.6",
        "mujoco>=4.2",
        "numba>=0.60",
        "numpy>=1.26",
        "pandas>=2.1",
        "pillow>=10",
        "pyarrow>=15,<26",  # 26 fails to import beside Ubuntu 24.04's NumPy 1.26, but does not declare it
        "pydantic>=2.7",
        "pyyaml>=6",
        "rich>=13",
        "rosbags>=0.11.9",
        "safetensors>=0.4",
        "scipy>=1.11",
        "threadpoolctl>=3.1",
        "torch==2.13.0",
        "zstandard>=0.22",
    ],
    extras_require={
        **EXTRAS,
        "dev": [
            *(library for extra in EXTRAS.values() for library in extra),
            "hypothesis",
            "import-linter",
            "mcap>=1.6",
            "mcap-ros2-support",
            "mypy",
            "pytest>=8,<9",  # Jazzy's launch_testing plugin crashes pytest 9
            "pytest-timeout",
            "ruff",
            "types-pyyaml",
            "websockets",
        ],
        "ros": ["colcon-common-extensions", *(f"ros-jazzy-{name}" for name in ROS_WHEELS)],
    },
    options={"build": {"build_base": "build/pip"}},  # colcon writes to build/ too
)
