# The compiler and the libraries that Tilewright is built from, for any Linux and without root:
#   micromamba create -y -f environment.yml && micromamba activate tilewright
name: tilewright
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - binutils
  - cmake
  - ninja
  - ccache
  - python
  - pip
  - libboost-devel
  - cereal
  - cli11
  - fmt
  - libhwy
  - nlohmann_json
  - sleef
  - toml11
  - libutf8proc
  - xxhash
  # For the tests and benchmarks.
  - gtest
  - rapidcheck
  - benchmark
