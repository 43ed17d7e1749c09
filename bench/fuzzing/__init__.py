"""The parts of bench/fuzzer: a libFuzzer that is tuned for COBOL, and the judge of its inputs."""
