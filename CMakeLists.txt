cmake_minimum_required(VERSION 3.20)
project(steadyhand)

set(python_packages steadyhand_base bench_arm chunk_policy tracker_controller glass_planner steadyhand_lab)
set(message_packages builtin_interfaces geometry_msgs sensor_msgs std_msgs trajectory_msgs)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
foreach(package IN LISTS message_packages)
  find_package(${package} REQUIRED)
endforeach()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${message_packages})

# CMake refuses to export NumPy's include folder from a virtual environment inside the checkout.
set(bindings ${PROJECT_NAME}__rosidl_generator_py)
get_target_property(includes ${bindings} INTERFACE_INCLUDE_DIRECTORIES)
if(includes)
  set_target_properties(${bindings} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${includes}>")
endif()

# Writes an executable that calls `main()` of a Python module.
function(install_entry_point name module destination)
  configure_file(cmake/entry_point.py.in "entry_points/${name}" @ONLY FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/entry_points/${name}" DESTINATION ${destination})
endfunction()

# Each package is installed with its data files, and each ros/NAME_node.py becomes the executable NAME_node.
foreach(package IN LISTS python_packages)
  ament_python_install_package(${package})
  file(GLOB nodes CONFIGURE_DEPENDS "${package}/ros/*_node.py")
  foreach(node IN LISTS nodes)
    get_filename_component(name "${node}" NAME_WE)
    install_entry_point(${name} ${package}.ros.${name} lib/${PROJECT_NAME})
  endforeach()
endforeach()
install_entry_point(steadyhand steadyhand_lab.cli.main bin)

install(DIRECTORY config launch rviz urdf DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(pytest test WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" TIMEOUT 1800)
endif()

ament_export_dependencies(rosidl_default_runtime ${message_packages})
ament_package()
