# Everything that building, testing and linting need. `./run` installs it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - benchmark=1.9.5
  - ccache=4.14
  - clang=22.1.0
  - clang-tools=22.1.0
  - cli11=2.7.2
  - cmake=4.4.4
  - cxx-compiler=2.0.0
  - eigen=5.0.1
  - ffmpeg=8.1.1=gpl*
  - libopencv=4.13.0=headless*
  - libtorch=2.10.0=cpu_mkl*
  - mypy=1.20.0
  - ninja=1.13.2
  - nlohmann_json=3.12.0
  - pip
  - pkg-config=0.29.2
  - python=3.12
  - qt6-main=6.11.0
  - qt6-multimedia=6.11.0
  - ruff=0.16.9
  - zlib=1.3.2
