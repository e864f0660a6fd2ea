import sys

from bpsim.cli import main

sys.exit(main())
