/** Query capture from MySQL and MariaDB. */
@NullMarked
package io.rowtide.source.engine.mysql.query;

import org.jspecify.annotations.NullMarked;
