"""The lab guide's MATLAB functions, as thin wrappers over the engine. Samples are columns. See docs/toolbox.md."""

from bpsim.toolbox.helpers import logsig, mapminmax, minmax, mse, purelin, sumsqr, tansig
from bpsim.toolbox.matrices import initff, simff, simuff, trainbp, trainbpa, trainbpx
from bpsim.toolbox.net import init, newff, sim
from bpsim.toolbox.plotting import ploterr
from bpsim.toolbox.training import train

__all__ = [
    "init",
    "initff",
    "logsig",
    "mapminmax",
    "minmax",
    "mse",
    "newff",
    "ploterr",
    "purelin",
    "sim",
    "simff",
    "simuff",
    "sumsqr",
    "tansig",
    "train",
    "trainbp",
    "trainbpa",
    "trainbpx",
]
