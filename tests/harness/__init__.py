"""Runs the built programs as a user would, in a throwaway home and on loopback only."""

from .ctl import Ctl
from .paths import NODEYARD, NODEYARDCTL
from .sandbox import Clouds, Sandbox
from .wait import wait_until
from .window import Element, Window

__all__ = ["NODEYARD", "NODEYARDCTL", "Clouds", "Ctl", "Element", "Sandbox", "Window", "wait_until"]
