/** The console's server. Its pages are in this package's resources. */
@NullMarked
package io.rowtide.cli.console;

import org.jspecify.annotations.NullMarked;
