"""The public interface: a function for each command. Use it through the names that `pqpico` exports."""
