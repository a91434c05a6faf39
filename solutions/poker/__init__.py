"""Five-card draw video poker. Each file is also a valid hand-in, header and all."""

from .calchand import calchand
from .dealcard import dealcard
from .initdeck import initdeck
from .poker import main
from .printcard import printcard
from .shuffledeck import shuffledeck

__all__ = ["calchand", "dealcard", "initdeck", "main", "printcard", "shuffledeck"]
