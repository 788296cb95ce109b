/** What a logged SQL statement does to tables. Rows describe themselves, so DDL is only classed. */
@NullMarked
package io.rowtide.source.engine.mysql.statement;

import org.jspecify.annotations.NullMarked;
