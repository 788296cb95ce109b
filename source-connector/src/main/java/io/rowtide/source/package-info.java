/** The source connectors as Connect sees them, and the list of engines. */
@NullMarked
package io.rowtide.source;

import org.jspecify.annotations.NullMarked;
