/** A Connect cluster seen as mirrored tables, for the commands and the console alike. */
@NullMarked
package io.rowtide.cli.cluster;

import org.jspecify.annotations.NullMarked;
