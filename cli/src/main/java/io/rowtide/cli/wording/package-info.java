/**
 * Words faults and their remedies for the command's reader: with the keys of a replication file, or
 * with those of Connect's JSON, and with command lines that are ready to paste.
 */
@NullMarked
package io.rowtide.cli.wording;

import org.jspecify.annotations.NullMarked;
