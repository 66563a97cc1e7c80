"""The questions, validated answers, users' files and the bundled survey."""
