/**
 * The web console, which shows a cluster's mirrored tables and lets an editor act on them. The
 * command starts it through this package and uses no other. The pages are plain JavaScript in this
 * package's resources.
 */
@NullMarked
package io.rowtide.console;

import org.jspecify.annotations.NullMarked;
