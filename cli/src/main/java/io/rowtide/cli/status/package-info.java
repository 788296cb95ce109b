/** What {@code rowtide status} prints of each table and connector, as text or as JSON. */
@NullMarked
package io.rowtide.cli.status;

import org.jspecify.annotations.NullMarked;
