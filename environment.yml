# Python and Pango from conda-forge, so that the PDF needs nothing from the system.
name: logitlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pango
  - pip
  - pip:
      - -e .
