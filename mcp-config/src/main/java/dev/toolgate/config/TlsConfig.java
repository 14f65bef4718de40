package dev.toolgate.config;

import java.nio.file.Path;

/** The PEM files with which the gateway serves HTTPS. */
public record TlsConfig(Path certificate, Path key) {}
