"""The built-in hosts, the interface that they share with ports, and the pool that keeps them."""
