find_package(Boost REQUIRED)
find_package(OpenSSL REQUIRED)
target_link_libraries(cobeq_base PRIVATE Boost::headers OpenSSL::Crypto)
