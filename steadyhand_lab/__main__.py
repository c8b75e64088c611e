import sys

from steadyhand_lab.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
