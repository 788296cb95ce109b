/** What both ends need to know to talk to PostgreSQL. */
@NullMarked
package io.rowtide.core.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
