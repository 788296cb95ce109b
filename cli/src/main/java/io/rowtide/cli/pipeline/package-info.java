/** Connector configs, and what can be learnt from them and their databases with no cluster. */
@NullMarked
package io.rowtide.cli.pipeline;

import org.jspecify.annotations.NullMarked;
