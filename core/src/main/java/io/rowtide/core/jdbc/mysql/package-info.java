/** What both ends need to know to talk to MySQL and MariaDB. */
@NullMarked
package io.rowtide.core.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
