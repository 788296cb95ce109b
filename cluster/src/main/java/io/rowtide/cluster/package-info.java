/**
 * The model of a Connect cluster that the command and the console share. It runs on the user's
 * machine, not in a worker. This package holds the two helpers that all parts of the model use.
 */
@NullMarked
package io.rowtide.cluster;

import org.jspecify.annotations.NullMarked;
