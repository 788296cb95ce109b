/** Makes a pair of connectors from a form. */
@NullMarked
package io.rowtide.cli.console.wizard;

import org.jspecify.annotations.NullMarked;
