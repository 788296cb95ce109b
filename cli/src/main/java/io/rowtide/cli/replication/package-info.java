/**
 * Reads a replication file, the YAML that says which tables to mirror and how, and compiles it to
 * connector configs. Every error names its line in the file.
 */
@NullMarked
package io.rowtide.cli.replication;

import org.jspecify.annotations.NullMarked;
