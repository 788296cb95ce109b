/** Log capture from MySQL and MariaDB. */
@NullMarked
package io.rowtide.source.engine.mysql.log;

import org.jspecify.annotations.NullMarked;
