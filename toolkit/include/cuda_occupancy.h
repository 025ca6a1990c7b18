/* Thrust 1.x includes this and uses nothing of it. The runtime has the calls about occupancy. */
