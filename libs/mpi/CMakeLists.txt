# It loads Open MPI as it runs, so only its tests need that to be installed.
offstage_library(mpi
  src/hub.cpp
  src/link.cpp
  src/mpi.cpp
  src/open_mpi.cpp
  src/packet.cpp
  src/platform/system_posix.cpp
  src/worker_rank.cpp)
target_link_libraries(offstage_mpi PUBLIC offstage::core PRIVATE ${CMAKE_DL_LIBS})

if(OFFSTAGE_NATIVE_TESTS)
  add_subdirectory(test)
endif()
offstage_test(packet_test test/packet_test.cpp LINK offstage::mpi)
offstage_fuzz(packet LINK offstage::mpi)
