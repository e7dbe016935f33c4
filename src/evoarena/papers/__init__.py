"""The papers' experiments and the tests of their claims: `reproduce`."""
