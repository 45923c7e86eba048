# Optional. Here it only marks this folder as a project of its own.
language: en
