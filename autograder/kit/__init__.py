"""All that students get. It uses only the standard library, and no fork, signals or threads."""
