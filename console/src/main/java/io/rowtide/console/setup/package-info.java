/**
 * Serves the pages that set mirrors up: the list of connections, and the wizard that makes a pair
 * of connectors from a form.
 */
@NullMarked
package io.rowtide.console.setup;

import org.jspecify.annotations.NullMarked;
