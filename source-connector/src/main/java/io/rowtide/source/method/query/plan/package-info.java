/** What the settings ask of each table, checked against its columns. */
@NullMarked
package io.rowtide.source.method.query.plan;

import org.jspecify.annotations.NullMarked;
