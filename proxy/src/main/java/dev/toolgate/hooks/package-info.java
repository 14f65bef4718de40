/** Tells approvers and webhooks of requests for approval, through the configured hooks. */
package dev.toolgate.hooks;
