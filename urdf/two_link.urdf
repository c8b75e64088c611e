<?xml version="1.0"?>
<robot name="planar_arm">
  <material name="paint"><color rgba="0.357 0.400 0.459 1"/></material>
  <link name="world"/>
  <link name="link_1">
    <visual><origin xyz="0.25 0 0"/><geometry><box size="0.5 0.024 0.012"/></geometry><material name="paint"/></visual>
    <visual><origin xyz="0 0 -0.044"/><geometry><cylinder radius="0.024" length="0.112"/></geometry><material name="paint"/></visual>
  </link>
  <joint name="joint_1" type="continuous">
    <parent link="world"/>
    <child link="link_1"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 0 1"/>
    <limit effort="0" velocity="1.5"/>
  </joint>
  <link name="link_2">
    <visual><origin xyz="0.25 0 0"/><geometry><box size="0.5 0.024 0.012"/></geometry><material name="paint"/></visual>
    <visual><origin xyz="0 0 0"/><geometry><cylinder radius="0.024" length="0.024"/></geometry><material name="paint"/></visual>
  </link>
  <joint name="joint_2" type="continuous">
    <parent link="link_1"/>
    <child link="link_2"/>
    <origin xyz="0.5 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="0" velocity="1.5"/>
  </joint>
  <link name="tip"/>
  <joint name="tip_joint" type="fixed">
    <parent link="link_2"/>
    <child link="tip"/>
    <origin xyz="0.5 0 0"/>
  </joint>
</robot>
