/** Sends web push notifications to approvers' browsers. */
package dev.toolgate.hooks.push;
