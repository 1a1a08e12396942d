# `cmake --install` and `cpack`. The programs find each other wherever they are put.
include(GNUInstallDirs)

# A copy of a library in lib/mesolith comes first, and then the places where the build found them.
set(CMAKE_INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/mesolith)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

install(DIRECTORY cases DESTINATION ${CMAKE_INSTALL_DATADIR}/mesolith)
install(FILES scripts/view.py scripts/picture.py DESTINATION ${CMAKE_INSTALL_DATADIR}/mesolith)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mesolith)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mesolith)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME mesolith)
set(CPACK_STRIP_FILES ON)
include(CPack)
