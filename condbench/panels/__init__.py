"""Pure functions from a scene and a size to lines. The screen, `show` and the tests share them."""
