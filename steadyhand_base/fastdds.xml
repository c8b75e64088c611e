<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS repeats a lost announcement or message only after 3 s. These periods shorten a graph's start. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="steadyhand" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <initialAnnouncements>
            <count>20</count>
            <period><sec>0</sec><nanosec>250000000</nanosec></period>
          </initialAnnouncements>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
  <data_writer profile_name="steadyhand" is_default_profile="true">
    <qos>
      <!-- On a busy machine a service may have to wait this long to discover its caller. -->
      <reliability>
        <kind>RELIABLE</kind>
        <max_blocking_time><sec>2</sec></max_blocking_time>
      </reliability>
      <!-- Otherwise, once a history is full, each message costs a heartbeat and its answer too. -->
      <disable_heartbeat_piggyback>true</disable_heartbeat_piggyback>
    </qos>
    <times>
      <heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod>
      <!-- At the default of zero, each message wakes the thread that runs Fast DDS's timers. -->
      <nackSupressionDuration><sec>0</sec><nanosec>20000000</nanosec></nackSupressionDuration>
    </times>
  </data_writer>
</profiles>
