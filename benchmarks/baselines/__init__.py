"""The alternatives that speed is measured against. None is a part of the product."""
