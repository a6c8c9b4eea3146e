"""When a component registers its tools, and what their handlers see from then on."""
