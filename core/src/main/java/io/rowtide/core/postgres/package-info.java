/** What both ends need to know to talk to PostgreSQL. */
@NullMarked
package io.rowtide.core.postgres;

import org.jspecify.annotations.NullMarked;
