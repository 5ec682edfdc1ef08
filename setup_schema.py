"""Installs or upgrades the schema: python setup_schema.py [backend] [--print]"""

import sys

from sql_memory.setup_schema import main

if __name__ == "__main__":
    sys.exit(main())
