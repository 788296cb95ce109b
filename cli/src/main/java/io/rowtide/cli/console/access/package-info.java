/** Who may see and do what, and the record of what they did. */
@NullMarked
package io.rowtide.cli.console.access;

import org.jspecify.annotations.NullMarked;
