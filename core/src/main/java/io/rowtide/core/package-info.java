/**
 * The code that the sources, the transforms and the sink share. Each of them depends on this
 * module, and none depends on another.
 */
@NullMarked
package io.rowtide.core;

import org.jspecify.annotations.NullMarked;
