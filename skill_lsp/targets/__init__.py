"""What an agent is: the `Target` type, the values it works on, and one module for each agent."""
